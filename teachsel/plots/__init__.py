"""Results in, matplotlib out. Nothing here fits a model or touches pyplot."""
