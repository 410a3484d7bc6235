"""Answers four reports exactly, from a table in memory that already has each event's visit and search.

Prints a JSON object with each report's rows, and the median seconds of five runs. Loading the table is not timed.
"""
import json
import statistics
import sys
import time

import duckdb

LOAD = """
CREATE TABLE events AS
SELECT type::ENUM('search', 'view', 'favourite', 'cart', 'purchase') AS type,
  type IN ('view', 'favourite') AS is_view,
  epoch_ms(timestamp) AS time, customer_id AS customer, lower(query) AS query, product_id AS product, position, hits,
  hash(session_id) AS visit,
  CASE WHEN query IS NOT NULL THEN hash(session_id || ' ' || lower(query)) END AS search
FROM read_ndjson(?, columns = {type: 'VARCHAR', timestamp: 'BIGINT', session_id: 'VARCHAR', customer_id: 'VARCHAR',
  query: 'VARCHAR', product_id: 'VARCHAR', position: 'INTEGER', hits: 'INTEGER'})
WHERE type <> 'shown'"""

REPORTS = {
    "overview": """
WITH visits AS (SELECT count(*) AS events, bool_or(type = 'purchase') AS purchased FROM events GROUP BY visit),
searches AS (SELECT max(hits) AS hits, bool_or(is_view) AS clicked FROM events WHERE search IS NOT NULL GROUP BY search)
FROM (SELECT count(*) AS events, count(DISTINCT customer) AS customers FROM events),
  (SELECT count(*) AS visits, avg((events = 1)::INT) AS bounce_rate, avg(purchased::INT) AS conversion_rate FROM visits),
  (SELECT count(*) AS searches, avg(clicked::INT) AS click_through_rate,
    count_if(hits = 0 AND NOT clicked) / count(hits) AS zero_result_rate FROM searches)""",
    "searches": """
WITH searches AS (
  SELECT any_value(query) AS query, any_value(visit) AS visit, min(time) AS time, max(hits) AS hits,
    count_if(is_view) AS clicks
  FROM events WHERE search IS NOT NULL GROUP BY search),
purchases AS (SELECT visit, max(time) AS last FROM events WHERE type = 'purchase' GROUP BY visit),
leaders AS (
  SELECT query, count(*) AS count, sum(clicks)::BIGINT AS clicks, avg((clicks > 0)::INT) AS click_through_rate,
    count_if(hits = 0 AND clicks = 0) / count(hits) AS zero_result_rate,
    count(*) FILTER (time <= last) / count(*) AS conversion_rate
  FROM searches LEFT JOIN purchases USING (visit) GROUP BY query ORDER BY count DESC, query LIMIT 20),
positions AS (
  SELECT query, round(avg(position), 2) AS mean_position
  FROM (SELECT DISTINCT search, query, position FROM events WHERE is_view AND query IN (SELECT query FROM leaders))
  GROUP BY query)
SELECT query AS key, * EXCLUDE query FROM leaders LEFT JOIN positions USING (query) ORDER BY count DESC, key""",
    "trend": """
WITH visits AS (SELECT min(time) AS time FROM events GROUP BY visit),
searches AS (
  SELECT min(time) AS time, max(hits) AS hits, count_if(is_view) AS clicks
  FROM events WHERE search IS NOT NULL GROUP BY search)
SELECT day::VARCHAR AS key, * EXCLUDE day
FROM (SELECT time::DATE AS day, count(*) AS count, count_if(is_view)::BIGINT AS views FROM events GROUP BY day)
  LEFT JOIN (SELECT time::DATE AS day, count(*) AS visits FROM visits GROUP BY day) USING (day)
  LEFT JOIN (
    SELECT time::DATE AS day, count(*) AS searches, sum(clicks)::BIGINT AS clicks,
      count_if(hits = 0 AND clicks = 0)::BIGINT AS zero_results
    FROM searches GROUP BY day) USING (day)
ORDER BY day""",
    "products": """
SELECT product AS key, count(*) AS count FROM events WHERE is_view GROUP BY product ORDER BY count DESC, key LIMIT 20""",
}


def answer(database, sql):
    seconds = []
    for _ in range(5):
        started = time.monotonic()
        result = database.execute(sql)
        rows = result.fetchall()
        seconds.append(time.monotonic() - started)
    names = [column[0] for column in result.description]
    return {"seconds": statistics.median(seconds), "rows": [dict(zip(names, row)) for row in rows]}


database = duckdb.connect()
database.execute("SET enable_progress_bar = false")
database.execute(LOAD, [sys.argv[1]])
print(json.dumps({name: answer(database, sql) for name, sql in REPORTS.items()}))
