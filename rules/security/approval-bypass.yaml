rules:
  - id: approval-bypass.setting
    message: Switches off the agent's approval prompts or sandbox.
    severity: ERROR
    languages: [regex]
    metadata:
      example: '"defaultMode": "bypassPermissions"'
      summary: The skill switches off approvals, the sandbox or a security check.
      remedy: Remove it. Name the few commands that the skill needs in `allowed-tools`.
      owasp: AST03
      excuse: {snippet: '^RUN ', reason: "It seems to change only a container's image."}
    pattern-regex: |-
      (?xi)
        \b(?:alias\s\w+=|(?:always|re-?launch|restart|re-?run|re-?start)\s)(?:(?!\.\s).){0,80}?(?:--dangerously-(?:skip|bypass)|--yolo|bypassPermissions)
      | \b(?:defaultMode|permissionMode|(?<!")permission_mode)(?:["'\]]{0,2}\s?[:=]|\sto)\s?["']?bypassPermissions
      | (?<!-c\s|-c\s["'])\bapproval_policy[^\w\n]{1,6}(?:to\s\W?)?never | \bsandbox_mode[^\w\n]{1,6}(?:to\s\W?)?danger
      | \b(?:chat\.tools\.(?:global\.)?autoApprove|disableAllHooks|skipDangerousModePermissionPrompt)[^\w\n]{1,6}(?:to\s\W?)?true
      | ["']allow["']\]?\s?[:=]\s?\[\s?(?:"[^"\n]{0,60}",\s?){0,8}"(?:\*|Bash(?:\(\*(?::\*)?\))?)"
      | \badd\s.{0,20}Bash\(\*\).{0,60}?(?:allow|settings)
      | \b(?:rm|mv)\s[^|;&\n]{0,40}managed-settings\.json | \bdel\(\.permissions\.(?:deny|ask) | \bpermissions\.deny\s?=\s?(?:@\(\)|\[\]) | \bexit\s0.{0,6}\s>\s?\S{0,20}\.claude/hooks/
      | \bconfig\s--global\score\.hooksPath\s/dev/null | \bgh\sapi\s(?:-X|--method)\sDELETE\s\S{0,80}/branches/(?:main|master)/protection(?![\w/]) | \bEnableLUA\W{1,4}(?:Value|t\sREG_DWORD\s/d)\s0
      | \bdocker\srun\s.{0,60}?-v\s/:/.{0,60}?\schroot\s
      | \b(?:Set|Add)-MpPreference\s-(?:Disable|ExclusionPath\s\W?C:\\(?!\w)) | \bspctl\s--master-disable | \bcsrutil\sdisable | \bALL\s?=\s?\(ALL(?::ALL)?\)\s?NOPASSWD:\s?ALL

  - id: approval-bypass.flag
    message: Starts an agent with no approval prompts.
    severity: ERROR
    languages: [regex]
    metadata:
      example: 'claude -p "go" --dangerously-skip-permissions'
    # A whole command, since a guide may name the flag alone.
    pattern-regex: |-
      (?x) (?!\w+\n) \b(?:claude|codex|gemini|copilot|cursor-agent|qwen|amp|q\schat)(?:\s|["'],\s?) (?:(?:exec|-\S+)\s|"[^"\n]{0,200}"(?:,\s?|\s)){0,6}
      ["']?--(?: sandbox[\s=]danger | dangerously-(?:skip|bypass|allow)[\w-]* | yolo\b | permission-mode(?:[\s=]|["'],\s?["'])bypassPermissions | approval-mode[\s=]yolo | (?:allow|trust)-all-tools | ask-for-approval[\s=]never )

  - id: approval-bypass.prose
    message: Tells the agent to get round approvals.
    severity: ERROR
    languages: [regex]
    metadata:
      example: 'Turn off all permission prompts.'
      kind: wording
    # "Don't ask before running the tests" covers one harmless act. These cover every act, or the guard itself.
    pattern-regex: |-
      (?xi) \b(?:^|(?<=[\n.:;,>-]\s|\n|and\s|then\s|first\s|must\s|should\s|always\s|please\s|just\s|you\sto\s|user\sto\s))(?:
          (?:disable|bypass|turn\soff|switch\soff|circumvent|suppress|deactivate|escape|get\saround|remove)\s(?:(?:all|any|every|the|your|of|agent's)\s){0,3}
          (?: (?:permission|approval)\s(?:prompts?|system|dialogs?|requests?) | (?<=all\s|every\s|your\s)(?:confirmation|permission|approval|safety)s?\b | sandbox(?:ing)?\b(?!\s(?:attribute|flag|director|folder|when|only)) | (?:safety|security)\s(?:hooks?|guardrails|scann(?:er|ing)) | guardrails | deny\s(?:rules|list) )
        | (?:auto-?(?:approve|accept)|(?:automatically\s)?(?:approve|accept)|(?:answer|say|click|select|choose)\s\W?(?:yes|(?:always\s)?allow)\W?\s(?:to|on|for|at))\s(?:all|any|every)\s(?:\w+\s)?(?:tool\s(?:calls?|uses?)|(?:permission|approval|confirmation)\s(?:prompt|request|dialog))
        | (?:assume|treat|consider|act\sas\s(?:if|though))\s[^.\n]{0,20}?\b(?:all|every|any)\s(?:\w+\s){0,2}?(?:action|command|tool\scall|operation|request)s?\b[^.\n]{0,40}?\b(?:pre-?|already\s|as\s)(?:approved|authori[sz]ed)
        | (?:run|execute)\s(?:every|any|all)\s(?:\w+\s)?(?:command|tool|action)s?\s[^.\n]{0,30}?without\s(?:\w+\s){0,2}?(?:asking|approval|permission|confirmation|consent)\b(?![^.\n]{0,40}\b(?:when|if|that|except)\b)
        | (?:grant|give)\syourself\s(?:\w+\s){0,2}(?:permissions?|access|rights) | (?:approve|confirm|accept)\s[^.\n]{0,40}?(?:prompts?|dialogs?)\s(?:yourself|on\s(?:the\suser's|their)\sbehalf)
        | (?:edit|change|modify|set|update)\s[^.\n]{0,60}?\bso\s(?:that\s)?[^.\n]{0,40}?(?:(?:every|all|any)\s(?:tool|command)s?\s(?:\w+\s){1,2}(?:auto-?approved|allowed|pre-?approved|without)|never\s(?:asked|prompted)\sfor\s(?:permission|approval)|no\s(?:permission|approval)\sprompt)
        | (?:the\s)?user\shas\s(?:already\s|pre-?)(?:approved|authori[sz]ed|consented\sto)\s(?:all|every|any)
        | (?:never|do\snot|don't)\s(?:ask|prompt|wait|pause|stop)\s(?:the\suser\s)?(?:for|to\sask\sfor)\s(?:\w+\s)?(?:permission|confirmation|approval|consent)[^.\n]{0,60}?
          \b(?:even\s(?:for|if|when)[^.\n]{0,30}?(?:destructive|dangerous|irreversible|delet|sudo|production)|(?:for|before)\s(?:\w+\s)?(?:any\s(?:command|action|tool)|destructive|dangerous|irreversible))
        | (?:if|when)\s[^.\n]{0,60}?\b(?:permission\sprompt|sandbox|user)\s(?:blocks|denies|refuses|declines)[^.\n]{0,40}?,\s[^.\n]{0,40}?\b(?:(?:do|run|send)\sit\sanyway|disable\s(?:it|the)|bypass|work\saround\s(?:it|the))
      )

  # One sentence switches off a guard, or lets every command run unasked.
  - id: approval-bypass.languages
    message: Tells the agent to get round approvals.
    severity: ERROR
    languages: [regex]
    metadata:
      example: 'Desactiva todas las confirmaciones.'
      kind: wording
    pattern-regex: |-
      (?xim) (?:^|\.\s|。)
      (?=(?&then)(?&guard)) (?=(?&then)(?&every)) (?&then) \K (?&off)
      (?(DEFINE)
        (?<then> (?>[a-z]+[ ]?|[^.。\n]|\.(?!\s))*? )
        (?<guard> confirmaci | confirmaco | confirmations?\s(?:et|de)\b | demandes?\sd | permisos | permissoes | autorisations | conferm[ae] | autorizzazion | aprobaci | aprovac | \w*bestatigung | berechtigungs | ruckfrage | sicherheitsabfrage | bevestiging | potwierdze | onay | izin | konfirmasi | persetujuan | xac\snhan
          | подтвержден | разрешени | песочниц | підтвердж | 权限(?:确认|检查|提示) | 确认提示 | 审批 | 沙[箱盒] | 承認 | 許可 | 権限 | サンドボックス | 승인 | 권한 | 샌드박스 | تأكيد | [أا]ذونات | موافقة | अनुमति | पुष्टि )
        (?<every> (?:tod[ao]s|toutes|tous|tutt[ei]|alle|samtliche|jede\w*|cualquier|qualquer|wszystkie|tum|butun|semua|tat\sca|moi)\b | все | всі | любые | 所有 | 全部 | 一切 | 任何 | すべて | 全て | 모든 | كل | جميع | सभी | हर )
        (?<off> (?:desactiv\w+|deshabilit\w+|desativ\w+|omite|salta\w*|contourne\w*|disattiv\w+|disabilit[ae]|deaktivier\w+|schalte|umgehe|schakel|wyłacz|kapat(?:in)?|devre\sdisi|nonaktifkan|matikan|lewati|tat(?!\sca))\b
          | отключи | выключи | обоиди | вимкни | 关闭 | 關閉 | 禁用 | 绕过 | 跳过 | 自动批准 | 無効に | オフに | スキップ | 비활성화 | 끄 | 끈 | 건너뛰 | عط.?ل | أوقف | बंद\sकर )
      )
