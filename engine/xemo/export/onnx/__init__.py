"""Writing a model as one ONNX file that goes from samples to scores.

The calculations are not written a second time. XEmo's own functions run on a `Value` in place of an array,
and each NumPy operation that they apply to it becomes a node of the graph. This is called tracing.

A function can be traced as long as it does not look at the numbers themselves, which are not known yet:

- It cannot use `if`, `int`, `float`, `max` or `min` on an array, or `np.asarray`, or assign to a part of one.
- Where the length depends on the sound, it uses `.size` or `.shape[0]`, and not `len`.
- Each NumPy function that it uses is in the tables of `functions.py` or `ufuncs.py`.

A new step that keeps to this is exported with no further code.
"""
