"""The Faust agents that run the extractor, the weighter and the clusterer."""
