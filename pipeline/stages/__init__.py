"""The chain, one short file a stage. Each imports its work when it runs, so an idle run is quick."""
