"""The environment of the database tasks: a private PostgreSQL, and workloads that cause faults."""
