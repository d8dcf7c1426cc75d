# Between them these run every task of `maintain`. One waits while the other holds the lease.
apiVersion: v1
kind: List
items:
  - apiVersion: batch/v1
    kind: CronJob
    metadata: { name: maintain }
    spec:
      schedule: "*/5 * * * *"
      timeZone: Etc/UTC
      concurrencyPolicy: Forbid
      jobTemplate:
        spec:
          # A failed task has its own wait before it is tried again.
          backoffLimit: 0
          template:
            spec:
              restartPolicy: Never
              serviceAccountName: tapelake
              securityContext: &pod
                runAsNonRoot: true
                runAsUser: 1000
                fsGroup: 1000
                seccompProfile: { type: RuntimeDefault }
              containers:
                - name: maintain
                  image: tapelake
                  args: [maintain, --scheduled, --wait=7200, "--only=reconcile,surveil,refresh,checkpoints,query,manifests,expire,orphans"]
                  securityContext: &container
                    allowPrivilegeEscalation: false
                    readOnlyRootFilesystem: true
                    capabilities: { drop: [ALL] }
                  resources:
                    requests: { cpu: "1", memory: 4Gi, ephemeral-storage: 5Gi }
                    limits: { memory: 4Gi }
                  volumeMounts: &mounts
                    - { name: home, mountPath: /var/lib/tapelake, readOnly: true }
                    - { name: tmp, mountPath: /tmp }
              volumes: &volumes
                - name: home
                  projected:
                    defaultMode: 288 # 0440
                    sources:
                      - configMap: { name: tapelake }
                      - secret: { name: tapelake }
                - { name: tmp, emptyDir: {} }

  # Sized for a full Nasdaq day: see docs/sizing.md.
  - apiVersion: batch/v1
    kind: CronJob
    metadata: { name: rewrite }
    spec:
      schedule: "17 * * * *"
      timeZone: Etc/UTC
      concurrencyPolicy: Forbid
      jobTemplate:
        spec:
          backoffLimit: 0
          template:
            spec:
              restartPolicy: Never
              serviceAccountName: tapelake
              securityContext: *pod
              containers:
                - name: rewrite
                  image: tapelake
                  args: [maintain, --scheduled, --wait=3000, "--only=settle,pack,fold"]
                  securityContext: *container
                  resources:
                    requests: { cpu: "4", memory: 6Gi, ephemeral-storage: 50Gi }
                    limits: { memory: 6Gi }
                  volumeMounts: *mounts
              volumes: *volumes
