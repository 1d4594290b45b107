"""What users store besides documents: recipes, and the manifests of model folders."""
