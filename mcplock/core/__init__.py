"""The trust core: every decision, with no network, process, file or terminal code."""
