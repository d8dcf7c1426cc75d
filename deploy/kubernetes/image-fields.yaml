# Tells Kustomize where a FlinkDeployment names its image.
images:
  - { kind: FlinkDeployment, path: spec/image }
