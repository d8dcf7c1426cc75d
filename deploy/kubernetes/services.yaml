# The console and the HTTP feed speak plain HTTP here: put an ingress with TLS before them.
apiVersion: v1
kind: List
items:
  # One replica, as sessions are in memory. Its volume keeps audit events until they are committed.
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: console }
    spec:
      replicas: 1
      strategy: { type: Recreate }
      selector:
        matchLabels: { app: console }
      template:
        metadata:
          labels: { app: console }
        spec:
          serviceAccountName: tapelake
          securityContext: &pod
            runAsNonRoot: true
            runAsUser: 1000
            fsGroup: 1000
            seccompProfile: { type: RuntimeDefault }
          containers:
            - name: console
              image: tapelake
              args: [console, serve]
              securityContext: &container
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
              resources:
                requests: { cpu: "1", memory: 2Gi }
                limits: { memory: 2Gi }
              ports: [{ name: http, containerPort: 8080 }]
              startupProbe: { httpGet: { path: /livez, port: http }, failureThreshold: 30 }
              livenessProbe: { httpGet: { path: /livez, port: http }, timeoutSeconds: 10 }
              readinessProbe: { httpGet: { path: /livez, port: http }, timeoutSeconds: 10 }
              volumeMounts:
                - &home { name: home, mountPath: /var/lib/tapelake, readOnly: true }
                - &tmp { name: tmp, mountPath: /tmp }
                - { name: data, mountPath: /var/lib/tapelake/data }
          volumes:
            - &home-volume
              name: home
              projected:
                defaultMode: 288 # 0440
                sources:
                  - configMap: { name: tapelake }
                  - secret: { name: tapelake }
            - &tmp-volume { name: tmp, emptyDir: {} }
            - { name: data, persistentVolumeClaim: { claimName: console } }

  - apiVersion: v1
    kind: Service
    metadata: { name: console }
    spec:
      selector: { app: console }
      ports: [{ name: http, port: 8080, targetPort: http }]

  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: { name: console }
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: { storage: 1Gi }

  # One replica, as a second would take over its channels. Put a FIX session's FileStorePath under data.
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: feeds }
    spec:
      replicas: 1
      strategy: { type: Recreate }
      selector:
        matchLabels: { app: feeds }
      template:
        metadata:
          labels: { app: feeds }
        spec:
          serviceAccountName: tapelake
          securityContext: *pod
          containers:
            - name: feeds
              image: tapelake
              args: [listen]
              securityContext: *container
              resources:
                requests: { cpu: "2", memory: 4Gi }
                limits: { memory: 4Gi }
              ports: [{ name: http, containerPort: 8480 }]
              startupProbe: { tcpSocket: { port: http }, failureThreshold: 30 }
              livenessProbe: { tcpSocket: { port: http }, timeoutSeconds: 10 }
              readinessProbe: { tcpSocket: { port: http }, timeoutSeconds: 10 }
              volumeMounts:
                - *home
                - *tmp
                - { name: data, mountPath: /var/lib/tapelake/data }
                - { name: run, mountPath: /var/lib/tapelake/run }
          volumes:
            - *home-volume
            - *tmp-volume
            - { name: data, persistentVolumeClaim: { claimName: feeds } }
            - { name: run, emptyDir: {} }

  - apiVersion: v1
    kind: Service
    metadata: { name: feeds }
    spec:
      selector: { app: feeds }
      ports: [{ name: http, port: 8480, targetPort: http }]

  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: { name: feeds }
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: { storage: 10Gi }

  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: metrics }
    spec:
      replicas: 1
      selector:
        matchLabels: { app: metrics }
      template:
        metadata:
          labels: { app: metrics }
        spec:
          serviceAccountName: tapelake
          securityContext: *pod
          containers:
            - name: metrics
              image: tapelake
              args: [metrics, --port=9464, --bind=0.0.0.0]
              securityContext: *container
              resources:
                requests: { cpu: 250m, memory: 1Gi }
                limits: { memory: 1Gi }
              ports: [{ name: http, containerPort: 9464 }]
              startupProbe: { httpGet: { path: /-/healthy, port: http }, failureThreshold: 30 }
              livenessProbe: { httpGet: { path: /-/healthy, port: http }, timeoutSeconds: 10 }
              readinessProbe: { httpGet: { path: /-/healthy, port: http }, timeoutSeconds: 10 }
              volumeMounts:
                - *home
                - *tmp
          volumes:
            - *home-volume
            - *tmp-volume

  - apiVersion: v1
    kind: Service
    metadata: { name: metrics }
    spec:
      selector: { app: metrics }
      ports: [{ name: http, port: 9464, targetPort: http }]
