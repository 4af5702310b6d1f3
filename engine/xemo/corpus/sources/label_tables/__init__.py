"""Label tables, which have a row for each recording or for each stretch of one."""
