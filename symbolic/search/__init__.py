"""Finds certificates and counterexamples. Nothing here is trusted: the kernel checks it all."""
