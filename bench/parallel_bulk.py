"""Loads JSON Lines with opensearch-py's parallel_bulk and a dynamic mapping. Prints its seconds."""
import json
import sys
import time

from opensearchpy import OpenSearch, helpers

url, index, path = sys.argv[1:]
client = OpenSearch(url, timeout=300)
started = time.monotonic()
with open(path, encoding="utf-8") as lines:
    for _ in helpers.parallel_bulk(client, ({"_index": index, "_source": json.loads(line)} for line in lines)):
        pass
client.indices.refresh(index=index)
print(time.monotonic() - started)
client.indices.delete(index=index)
