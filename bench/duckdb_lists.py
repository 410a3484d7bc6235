"""The same job as `recs export --file --no-fallback`, in DuckDB. Prints its seconds, without Python's start."""
import sys
import time

import duckdb

path, order, product, quantity = sys.argv[1:]
started = time.monotonic()
duckdb.sql(f"""
COPY (
  WITH kept AS (
    SELECT {order} AS basket, {product} AS product
    FROM read_csv('{path}', types = {{'{order}': 'VARCHAR', '{product}': 'VARCHAR'}})
    GROUP BY ALL HAVING sum({quantity}) > 0),
  pairs AS (
    SELECT a.product, b.product AS partner, count(*) AS together
    FROM kept a JOIN kept b ON a.basket = b.basket AND a.product <> b.product
    GROUP BY ALL)
  SELECT product, min_by({{id: partner, count: together}}, (-together, partner), 10) AS recommendations
  FROM pairs GROUP BY product
) TO '/dev/null' (FORMAT json)""")
print(time.monotonic() - started)
