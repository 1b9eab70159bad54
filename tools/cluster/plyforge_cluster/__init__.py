"""Spreads the shards of a `plyforge-tools` command over Dask. `docs/cluster.md` is the manual."""
