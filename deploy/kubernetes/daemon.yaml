# kubectl create secret generic krigd \
#     --from-literal=token="$(openssl rand -hex 24)" \
#     --from-literal=worker-token="$(openssl rand -hex 24)"
apiVersion: v1
kind: Service
metadata:
  name: krigd
spec:
  selector: {app.kubernetes.io/name: krigd}
  ports:
    - {name: http, port: 8951, targetPort: http}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: krigd
spec:
  serviceName: krigd
  replicas: 1 # one daemon to a database
  selector:
    matchLabels: {app.kubernetes.io/name: krigd}
  template:
    metadata:
      labels: {app.kubernetes.io/name: krigd}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: krigd
          image: krigd:0.1.0 # built from the Dockerfile, and pushed to your registry
          args: [--threads, "2", --memory, 2G]
          env:
            - name: KRIGD_TOKEN
              valueFrom:
                secretKeyRef: {name: krigd, key: token}
            - name: KRIGD_WORKER_TOKEN
              valueFrom:
                secretKeyRef: {name: krigd, key: worker-token}
          ports:
            - {name: http, containerPort: 8951}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2560Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce] # block storage: SQLite's locks do not work over NFS
        resources:
          requests: {storage: 5Gi}
