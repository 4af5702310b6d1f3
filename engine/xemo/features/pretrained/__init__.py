"""Fetching a published network's weights, and keeping them as a graph for ONNX Runtime."""
