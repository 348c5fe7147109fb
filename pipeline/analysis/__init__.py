"""From a TopicModel and reviews to DataFrames."""
