# kubectl apply -k deploy/kubernetes, after the steps in docs/deploying.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tapelake
resources: [accounts.yaml, polaris.yaml, flink.yaml, services.yaml, maintenance.yaml]

images:
  - { name: tapelake, newName: registry.example.com/tapelake, newTag: 0.1.0 }
  - { name: tapelake-flink, newName: registry.example.com/tapelake-flink, newTag: 0.1.0 }
configurations: [image-fields.yaml]

configMapGenerator:
  - name: tapelake
    # Add rules.properties if you change a threshold.
    files: [tapelake.properties, policy.yaml]
    # So that the console sees a new policy without a restart.
    options: { disableNameSuffixHash: true }
