apiVersion: v1
kind: Namespace
metadata:
  name: tapelake
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# Give each of these three its rights in S3, as with the annotation eks.amazonaws.com/role-arn.
apiVersion: v1
kind: ServiceAccount
metadata: { name: tapelake }
automountServiceAccountToken: false
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: polaris }
automountServiceAccountToken: false
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: flink }
---
# A job manager starts its own task managers, and keeps its place in config maps.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: flink }
rules:
  - apiGroups: [""]
    resources: [pods, configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [apps]
    resources: [deployments, deployments/finalizers]
    verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: flink }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: flink }
subjects:
  - { kind: ServiceAccount, name: flink, namespace: tapelake }
---
# Flink asks for no password. Name the operator's namespace here.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: flink }
spec:
  podSelector:
    matchLabels: { type: flink-native-kubernetes }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: flink-operator }
