"""The harness tested on example metrics whose faults are known."""
