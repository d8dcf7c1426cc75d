# docs/access.md explains this file. `tapelake user add` puts people in it.
version: 1
roles:
  equities:
    desks: [EQUITIES]
    clients: masked
users:
engines:
  # Trino reads every table for the people whom it filters, and writes none.
  trino: { read: all, write: none }
  reader: { read: [market_data] }
