"""The front end that hosts run: `muse hook HOST EVENT`."""
