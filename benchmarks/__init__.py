"""Speed and accuracy beside the peers. Each module with a `run` function is one part."""
