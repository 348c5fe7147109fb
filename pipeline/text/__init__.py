"""From reviews to word ids."""
