"""Settings: what may be set (`schema`) and where the values come from (`load`)."""
