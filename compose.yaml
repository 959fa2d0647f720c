services:
  shortlist:
    build: .
    image: shortlist
    ports: ["8050:8050"]
    volumes: ["shortlist-data:/data"]
    # Each is passed on if it is set where compose runs. docs/administrators.md describes them.
    environment:
      - SHORTLIST_ANALYST_PASSWORD
      - SHORTLIST_MEMBER_PASSWORD
      - SHORTLIST_PREFIX
      - SHORTLIST_PROXY
      - SHORTLIST_USER_HEADER
      - SHORTLIST_ROLE_HEADER
      - WEB_CONCURRENCY=${WEB_CONCURRENCY:-2} # Gunicorn will not start on an empty value
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

volumes:
  shortlist-data:
    name: shortlist-data
