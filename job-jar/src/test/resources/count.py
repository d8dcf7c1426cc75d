"""Prints each named table's rows, and the sum, least and most of its ts_ns, as PyIceberg reads them.

The catalog's properties come as JSON on standard input.
"""

import json
import sys

from pyiceberg.catalog.rest import RestCatalog

catalog = RestCatalog("lake", **json.load(sys.stdin))
for name in sys.argv[1:]:
    rows = catalog.load_table(("surveillance", name)).scan().to_arrow()
    times = rows["ts_ns"].drop_null().to_pylist()
    print(name, rows.num_rows, sum(times), min(times), max(times), sep=",")
