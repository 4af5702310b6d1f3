"""The default method, `auto`. docs/methods.md outlines it, and docs/benchmarks.md has its figures.

Its tuned settings are in settings.py, and a few floors and limits are defined where they are used. If a
recipe names a `classifier`, that is trained on the probabilities for left-out sources, and replaces the head
of the recipe's task. If it names a `normalisation`, that runs first and brings its assumption of balanced
data, and the degraded copies are then not used.
"""
