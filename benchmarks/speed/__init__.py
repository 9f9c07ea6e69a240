"""Every feature timed beside its peer, in one run."""
