"""`qlambda`: tabular Q(λ). See docs/methods/qlambda.md."""
