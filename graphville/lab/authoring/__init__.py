"""Making a town: `new`, `import` and `check`."""
