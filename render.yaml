services:
  - type: web
    name: hader
    runtime: python
    plan: starter  # a free service sleeps, and then hears no customer
    region: frankfurt
    buildCommand: pip install -r requirements.txt
    preDeployCommand: python -m bot migrate
    startCommand: python -m bot serve
    healthCheckPath: /healthz
    maxShutdownDelaySeconds: 30
    autoDeployTrigger: "off"  # an update is the owner's choice, after a backup
    envVars:  # no PUBLIC_URL, since Hader reads the address that Render gives it
      - key: DATABASE_URL
        fromDatabase:
          name: hader-db
          property: connectionString
      - key: ANTHROPIC_API_KEY
        sync: false
      - key: TELEGRAM_BOT_TOKEN
        sync: false
      - key: SLACK_BOT_TOKEN
        sync: false
      - key: SLACK_APP_TOKEN
        sync: false
      - key: SLACK_SUPPORT_CHANNEL
        sync: false
      - key: SLACK_APPROVERS
        sync: false
      - key: WHATSAPP_TOKEN
        sync: false
      - key: WHATSAPP_PHONE_NUMBER_ID
        sync: false
      - key: WHATSAPP_ACCOUNT_ID
        sync: false
      - key: WHATSAPP_APP_SECRET
        sync: false
      - key: WHATSAPP_VERIFY_TOKEN
        sync: false
      - key: WHATSAPP_WRITE_FIRST
        sync: false

databases:
  - name: hader-db
    plan: basic-256mb  # a free database expires
    region: frankfurt
    diskSizeGB: 5
    ipAllowList: []  # only the service can reach it
