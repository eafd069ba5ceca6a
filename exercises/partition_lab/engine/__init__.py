"""The comparison engine behind both tiers: cases, then a verdict, then feedback."""
