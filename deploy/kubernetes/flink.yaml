# A cluster for each job, for Flink Kubernetes Operator 1.13 or later. A job takes its parallelism
# from tapelake.properties, and reads that file as it starts: change restartNonce to apply a change.
apiVersion: v1
kind: List
items:
  - apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: { name: archive }
    spec:
      <<: &cluster
        image: tapelake-flink
        flinkVersion: v2_1
        serviceAccount: flink
        jobManager:
          resource: { cpu: 0.5, memory: 2g }
        podTemplate:
          spec:
            securityContext:
              runAsNonRoot: true
              runAsUser: 1000
              fsGroup: 1000
              seccompProfile: { type: RuntimeDefault }
            containers:
              - name: flink-main-container
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities: { drop: [ALL] }
                volumeMounts:
                  - { name: home, mountPath: /var/lib/tapelake, readOnly: true }
            volumes:
              - name: home
                projected:
                  defaultMode: 288 # 0440
                  sources:
                    - configMap: { name: tapelake }
                    - secret: { name: tapelake }
      restartNonce: 1
      flinkConfiguration:
        taskmanager.numberOfTaskSlots: "2"
        taskmanager.memory.managed.size: "0"
      taskManager:
        resource: { cpu: 2, memory: 4g }
      job:
        <<: &job
          jarURI: local:///opt/tapelake/jobs/tapelake-jobs.jar
          parallelism: 1
        args: [archive, --home, /var/lib/tapelake, --create-topics]
        # The tables record how far it has come.
        upgradeMode: stateless

  - apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: { name: derive }
    spec:
      <<: *cluster
      restartNonce: 1
      flinkConfiguration:
        taskmanager.memory.managed.size: "0"
      taskManager:
        resource: { cpu: 1, memory: 2g }
      job:
        <<: *job
        args: [derive, --home, /var/lib/tapelake]
        upgradeMode: stateless

  - apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: { name: live }
    spec:
      <<: *cluster
      restartNonce: 1
      flinkConfiguration:
        # Name a bucket that only this job may read.
        execution.checkpointing.dir: s3://example-flink/live/checkpoints
        execution.checkpointing.savepoint-dir: s3://example-flink/live/savepoints
        high-availability.storageDir: s3://example-flink/live/high-availability
        high-availability.type: kubernetes
      taskManager:
        resource: { cpu: 2, memory: 4g }
      job:
        <<: *job
        args: [live, --home, /var/lib/tapelake]
        upgradeMode: savepoint
