# Runs the example study to its end. For your own, build an image FROM krigd's that adds your
# program and spec, and change the two commands.
apiVersion: batch/v1
kind: Job
metadata:
  name: wing
spec:
  parallelism: 4
  backoffLimit: 20
  template:
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        - name: create
          image: krigd:0.1.0
          command: [krigctl, create, wing, /usr/share/krigd/example/study.json, --patience, "300"]
          env:
            - {name: KRIGD_URL, value: "http://krigd:8951"}
            - name: KRIGD_TOKEN
              valueFrom:
                secretKeyRef: {name: krigd, key: token}
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      containers:
        - name: worker
          image: krigd:0.1.0
          command: [krigctl, work, wing, --patience, "300", --]
          args: [/usr/share/krigd/example/simulate.sh, "{twist}", "{sweep}"]
          env:
            - {name: KRIGD_URL, value: "http://krigd:8951"}
            - name: KRIGD_TOKEN
              valueFrom:
                secretKeyRef: {name: krigd, key: worker-token}
          resources:
            requests: {cpu: "1", memory: 256Mi}
          securityContext: *confined
          volumeMounts:
            - {name: spool, mountPath: /data}
      volumes:
        # Outlives a container, but not its pod. A shared volume claim outlives both.
        - {name: spool, emptyDir: {}}
