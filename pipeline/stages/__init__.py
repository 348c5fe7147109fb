"""The chain, one short file a stage. Heavy packages are imported inside each, so that an idle run is quick."""
