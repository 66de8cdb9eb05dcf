"""The rules of proof that every topic shares."""
