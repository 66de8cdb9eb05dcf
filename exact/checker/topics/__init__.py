"""For each topic, its definitions as obligations for the kernel."""
