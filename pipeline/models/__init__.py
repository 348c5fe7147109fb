"""From word ids to a TopicModel."""
