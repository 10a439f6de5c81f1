repo:
  namespace: miniapp
  api: v2.0
