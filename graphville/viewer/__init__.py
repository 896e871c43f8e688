"""The browser viewer: a JSON API over a run's log, and the page that draws it."""
