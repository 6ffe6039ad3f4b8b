"""The audit log: what the model was shown and what it called, in records chained by hash."""
