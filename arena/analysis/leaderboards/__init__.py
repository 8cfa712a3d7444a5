"""From stored totals to standings that say how sure they are."""
