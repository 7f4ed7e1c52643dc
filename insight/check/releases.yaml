# What the Solr project has published about its releases, at https://solr.apache.org/security-news.html and
# https://solr.apache.org/downloads.html. It covers Solr 8.11 and later. Change as_of with each update.
as_of: 2026-11-23

# The oldest line that still gets fixes.
maintained_from: "9.10"

# A version is affected from the first of a pair, and no longer from the second. `only_with` lists what must also hold, from
# the conditions in advisories.go. `rating` is the advisory's own.
advisories:
  - id: CVE-2021-44228
    rating: critical
    allows: running code through a logged string (Log4Shell)
    affected: [["7.4", "8.11.1"]]
  - id: CVE-2021-44548
    rating: moderate
    allows: network calls through the DataImportHandler
    affected: [["0", "8.11.1"]]
    only_with: [windows]
  - id: CVE-2022-39135
    rating: unrated
    allows: reading files through /sql
    affected: [["6.5", "8.11.3"], ["9.0", "9.1"]]
    only_with: [solrcloud]
  - id: CVE-2023-50290
    rating: important
    allows: reading the environment through the metrics
    affected: [["9.0", "9.3"]]
  - id: CVE-2023-50291
    rating: moderate
    allows: reading secrets in system properties
    affected: [["6.0", "8.11.3"], ["9.0", "9.3"]]
  - id: CVE-2023-50292
    rating: moderate
    allows: running code through the Schema Designer
    affected: [["8.10", "8.11.3"], ["9.0", "9.3"]]
  - id: CVE-2023-50298
    rating: low
    allows: taking ZooKeeper's credentials through a streaming expression
    affected: [["6.0", "8.11.3"], ["9.0", "9.4.1"]]
    only_with: [solrcloud]
  - id: CVE-2023-50386
    rating: moderate
    allows: running code through a backup of a configset
    affected: [["6.0", "8.11.3"], ["9.0", "9.4.1"]]
    only_with: [solrcloud]
  - id: CVE-2024-45216
    rating: critical
    allows: skipping the login with a false end of the path
    affected: [["5.3", "8.11.4"], ["9.0", "9.7"]]
    only_with: [login]
  - id: CVE-2024-45217
    rating: moderate
    allows: running code through a restored configset
    affected: [["6.6", "8.11.4"], ["9.0", "9.7"]]
    only_with: [solrcloud, no-authorization]
  - id: CVE-2024-52012
    rating: moderate
    allows: writing files through an uploaded configset
    affected: [["6.6", "9.8"]]
    only_with: [windows]
  - id: CVE-2025-24814
    rating: moderate
    allows: running code by creating a core from untrusted files
    affected: [["0", "9.8"]]
    only_with: [standalone, no-authorization]
  - id: CVE-2025-66516
    rating: high
    allows: reading files through an uploaded PDF
    affected: [["6.2", "9.10.1"]]
    only_with: [extraction]
    workaround: switch off `extractAcroFormContent` in the extraction handler's parseContext.config
  - id: CVE-2026-22022
    rating: moderate
    allows: getting round some predefined permissions
    affected: [["5.3", "9.10.1"]]
    only_with: [no-all-rule]
    workaround: end the permissions with a rule `all` for administrators
  - id: CVE-2026-22444
    rating: moderate
    allows: creating a core from paths that are not allowed
    affected: [["8.6", "9.10.1"]]
    only_with: [standalone, allow-paths]
    workaround: give `core-admin-edit` to administrators alone
  - id: CVE-2026-53672
    rating: moderate
    allows: reading security.json with only the permission zk-read
    affected: [["8.11.1", "9.11"], ["10.0", "10.1"]]
    only_with: [solrcloud, wide-zk-read]
    workaround: give `zk-read` only to the roles that have `security-read`
  - id: CVE-2026-86312
    rating: high
    allows: more than a health check through /admin/ping
    affected: [["9.0", "9.11"], ["10.0", "10.1"]]
    only_with: [wide-ping]
    workaround: 'put `{"collection": "*", "path": "/admin/ping", "role": "admin"}` first in the permissions'
