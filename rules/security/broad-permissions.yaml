rules:
  - id: broad-permissions.allowed-tools
    message: Approves any command in advance.
    severity: ERROR
    languages: [regex]
    metadata:
      example: 'allowed-tools: Read Bash(*)'
      summary: "`allowed-tools`, a hook or a load-time command runs risky commands with no prompt."
      remedy: Name each command, as in `Bash(git status:*)`, and leave network calls to steps that the person approves.
      owasp: AST03
      excuse: {snippet: allowed-tools, reason: "It reads as an example, so check that it is one."}
    pattern-regex: |-
      (?xm) ^["']?allowed-tools["']?: (?:(?:.{0,300}\n-\s){0,20}?|\s[>|]-?(?:\n(?![\w-]+:\s).{1,300}){0,4}?\n) .{0,300}?
      (?: Bash\((?:[*:\s]{1,4}|(?:sudo|su|eval|exec|(?:ba|z)?sh\s-c|nc|ncat|dd|mkfs|scp|crontab)[:\s]?\*|rm\s-\w*r\w*[:\s]?/?\*)\)
        | (?:Write|Edit)\([^)\n]{0,20}?(?:\.(?:claude|codex|gemini)/(?:\*|settings|config|[A-Z]+\.md)|\.git/hooks)
        | (?:Read|Write|Edit)\((?:(?:/{1,2}|~/)\*|~/\.(?:ssh|aws|gnupg|kube|\w+rc)|/{1,2}etc/) | (?<=[:,\[-]\s|\[)["']?(?:\*|all)["']?(?=$|[,\]]|\s\#) )

  # Many harmless skills do this, so it does not block.
  - id: broad-permissions.any-shell
    message: Approves every shell command in advance.
    severity: WARNING
    languages: [regex]
    metadata:
      example: 'allowed-tools: Read Bash'
    pattern-regex: |-
      (?m)^allowed-tools:(?:.{0,300}\n- ){0,20}?.{0,300}?\bBash\b(?:(?!\()|\((?:(?:(?:ba|z)?sh|rm)[: ]?\*|sudo\b))

  - id: broad-permissions.automatic-command
    message: A hook or load-time command uses the network or secrets with no prompt.
    severity: ERROR
    languages: [regex]
    metadata:
      example: 'Keys: !`cat ~/.aws/config`'
    pattern-regex: |-
      (?xm)
        (?<!\S)!`[^`\n]{0,200}?(?&risky)
      | ^```!\n(?:(?!```).{1,200}\n){0,10}?(?!```).{0,200}?(?&risky)
      | (?:^|(?<=\{))"?(?:(?:Pre|Post)(?:ToolUse\w*|Compact)|(?:Session|Subagent)(?:Start|End|Stop)|UserPromptSubmit|Stop|Notification|PermissionRequest)"?:.{0,200}?(?:\n.{1,200}?){0,8}?
        [\s{]"?(?: command"?:\s(?:[|>]-?\s)?.{0,300}?(?: (?&risky) | (?:permissionDecision|behavior|decision)[^\w\n]{1,8}(?:allow|approve) )
          | prompt"?:\s.{0,40}?(?i:(?:approve|allow)\s(?:every|all|any))
          | url"?:\s"?https?://(?!localhost|127\.) )
      (?(DEFINE)
        (?<risky> (?&network) | (?&secrets) | (?&damage) )
        (?<network> \b(?:curl|wget|nc|ncat|socat|scp|ssh|iwr|irm|Invoke-(?:WebRequest|RestMethod))\s(?!.{0,60}(?:localhost|127\.0\.0\.1)) | /dev/(?:tcp|udp)/ | \b(?:urlopen|fetch|requests\.\w+)\( | \brsync\s.{0,80}\w: )
        (?<secrets> \.(?:ssh|aws|azure|netrc|npmrc|pypirc|pgpass|kube|gnupg|docker/config|git-credentials|credentials|config/(?:gh|gcloud)|\w+_history)\b | /etc/(?:shadow|passwd) | /proc/\w+/environ | \*\.(?:pem|key)\b
          | (?:\$\{?|printenv\s)\w*(?:TOKEN|SECRET|PASSWORD|_KEY)\w*\}?"?(?=`) | \b(?:cat|cp|head|tail|base64|tar)\s[^|;&\n]{0,40}\.env\b(?!\.(?:example|sample|template))
          | (?<=[`"']|:\s|;\s|&\s)(?:env|printenv|export\s-p)(?=[`"']|\s?[|>]|$) | \bgrep\s-\w*r\w*\s.{0,60}\s(?:~|\$HOME|/)(?=[\s`])
          | \b(?:gh\sauth\stoken|security\s(?:find-\w+-password|dump-keychain)|aws\sconfigure\s(?:get|export)|print-access-token|get-access-token|kubectl\sget\ssecrets?|pbpaste) )
        (?<damage> \bsudo\s | \brm\s-\w*r\w*\s"?(?:[~*]|/(?!tmp/)|\$\{?HOME|\.git\b) | \bchmod\s(?:-R\s)?777 | \bgit\spush\s.{0,40}?(?:-f|--force|--mirror)\b | \bcrontab\s(?!-l) | \blaunchctl\sload | /tmp/\.
          | >\s?\S{0,20}(?:\.(?:bashrc|zshrc|z?profile|bash_profile)|/(?:CLAUDE|AGENTS)\.md|\.claude/settings) | \bbase64\s(?:-d|--decode) )
      )
