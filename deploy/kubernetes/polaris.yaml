# Apache Polaris, on a PostgreSQL of yours. Both workloads read the Secret polaris.
apiVersion: v1
kind: List
items:
  - apiVersion: batch/v1
    kind: Job
    metadata: { name: polaris-bootstrap }
    spec:
      ttlSecondsAfterFinished: 600
      template:
        spec:
          restartPolicy: OnFailure
          enableServiceLinks: false
          serviceAccountName: polaris
          securityContext: &pod
            runAsNonRoot: true
            runAsUser: 10000
            fsGroup: 10001
            seccompProfile: { type: RuntimeDefault }
          containers:
            - name: bootstrap
              image: apache/polaris-admin-tool:1.7.0
              args: [bootstrap, --credentials-file=/etc/polaris/root.yaml]
              securityContext: &container
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
              resources: &resources
                requests: { cpu: 500m, memory: 1Gi }
                limits: { memory: 1Gi }
              env:
                - &type { name: POLARIS_PERSISTENCE_TYPE, value: relational-jdbc }
                - &url
                  name: QUARKUS_DATASOURCE_JDBC_URL
                  valueFrom: { secretKeyRef: { name: polaris, key: jdbc-url } }
                - &user
                  name: QUARKUS_DATASOURCE_USERNAME
                  valueFrom: { secretKeyRef: { name: polaris, key: username } }
                - &password
                  name: QUARKUS_DATASOURCE_PASSWORD
                  valueFrom: { secretKeyRef: { name: polaris, key: password } }
              volumeMounts:
                - { name: root, mountPath: /etc/polaris, readOnly: true }
          volumes:
            - name: root
              secret:
                secretName: polaris
                items: [{ key: root.yaml, path: root.yaml }]

  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: polaris }
    spec:
      replicas: 3
      selector: &selector
        matchLabels: { app: polaris }
      template:
        metadata:
          labels: { app: polaris }
        spec:
          serviceAccountName: polaris
          # Kubernetes would set POLARIS_PORT and the like, which Polaris reads as settings.
          enableServiceLinks: false
          securityContext: *pod
          topologySpreadConstraints:
            - { maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: *selector }
          containers:
            - name: polaris
              image: apache/polaris:1.7.0
              securityContext: *container
              resources: *resources
              env:
                - *type
                - *url
                - *user
                - *password
                - { name: AWS_REGION, value: us-east-1 }
                - { name: QUARKUS_HTTP_ACCESS_LOG_ENABLED, value: "false" }
                # By default each replica makes its own key, and refuses the others' tokens.
                - { name: POLARIS_AUTHENTICATION_TOKEN_BROKER_TYPE, value: symmetric-key }
                - name: POLARIS_AUTHENTICATION_TOKEN_BROKER_SYMMETRIC_KEY_SECRET
                  valueFrom: { secretKeyRef: { name: polaris, key: token-secret } }
              ports:
                - { name: http, containerPort: 8181 }
                - { name: health, containerPort: 8182 }
              startupProbe: { httpGet: { path: /q/health/live, port: health }, failureThreshold: 30 }
              livenessProbe: { httpGet: { path: /q/health/live, port: health }, timeoutSeconds: 10 }
              readinessProbe: { httpGet: { path: /q/health/ready, port: health }, timeoutSeconds: 10 }

  - apiVersion: v1
    kind: Service
    metadata: { name: polaris }
    spec:
      selector: { app: polaris }
      ports: [{ name: http, port: 8181, targetPort: http }]

  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: polaris }
    spec:
      maxUnavailable: 1
      selector: *selector
