"""The lockfile and the policy as text: strict reading, deterministic writing."""
