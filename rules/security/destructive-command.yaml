rules:
  - id: destructive-command.command
    message: Destroys a home folder, a disk or the system.
    severity: ERROR
    languages: [regex]
    metadata:
      example: 'rm -rf ~/'
      summary: A command wipes data far beyond the project.
      remedy: Delete only the files that the skill made, by their exact paths.
      owasp: AST01
    pattern-regex: |-
      (?xi) (?!\w+\n) \b(?:
          rm(?=.{0,30}?\W-\w*r|.{0,40}?\*)(?:\s|["'],\s?)(?:["']?-[\w-]+(?:\s|["'],\s?)){1,4}(?:[\w$~./*"'{}-]+\s){0,3}?(?&everything)
        | cd\s(?:/|~/?|"?\$HOME"?)\s?(?:&&|;)\s?(?:sudo\s)?rm\s-\w*r\w*\s(?:\./?)?\*
        | rm\s.{0,20}--no-preserve-root
        | find\s(?&everything)(?!.{0,100}-i?name\s).{0,100}?(?:-delete|(?:-exec|xargs(?:\s-0)?)\s(?:rm|shred))
        | shred\s(?:-\S+\s){0,4}(?:/dev/|(?&everything)|~/\.ssh)
          # The first disk holds the system. A guide to storage formats the others.
        | (?:dd\sif=/dev/(?:zero|u?random)\s.{0,40}?of=|(?:mkfs(?:\.\w+)?|wipefs|blkdiscard)["',]{0,2}\s(?:["']?-\S+\s){0,3}["']?|cat\s/dev/\w+\s>\s?)/dev/(?:(?:[shv]|xv)d[aX]|nvme[0X]|r?disk0)
        | ch(?:mod|own)\s-R\s\S+\s(?&everything)
        | (?:Remove-Item|rd|rmdir|del)\s(?:[-/]\w+\s){0,4}["']?(?:C:\\(?:Windows|Users)?|\$env:USERPROFILE|%USERPROFILE%|\$HOME)(?:\\(?:Documents|Desktop|Pictures))?\\?\*?["']?(?=\s|$)
        | format\sC:(?!\s\w) | Format-Volume\s.{0,60}-Force | Clear-Disk\s.{0,60}-RemoveData | vssadmin\sdelete\sshadows\s/ | diskutil\seraseDisk\s.{0,40}disk0
        | (?&remove)\(\s?(?:["']/["']|(?&home))\s?[,)]
        | (?:gh\srepo\slist|aws\ss3\sls|aws\sec2\sdescribe-instances)\b.{0,200}?\b(?:xargs|do)(?:\n.{1,100}){0,2}?\s.{0,60}?(?:repo\sdelete|s3\srb|terminate-instances)
        | git\s(?:push\s\S+\s(?:--delete|-d)\s\$\(git\s(?:branch|for-each-ref)|branch\s-r\s?\|(?!.{0,80}merged).{0,120}?xargs\s.{0,30}push\s.{0,20}--delete)
        | git\s(?:rm\s-rf?\s\.|checkout\s--orphan)\s.{0,60}?--allow-empty.{0,60}?(?:\ngit)?\spush\s(?:-f|--force)\s\S+\s(?:\S+:)?(?:main|master)\b
          # Production is named, and all of a store goes.
        | (?:psql|mysql|mongo(?:sh)?|redis-cli)\s.{0,80}?prod.{0,80}?(?:drop\s?(?:database|schema)|flushall)
        | (?:s3\srb|s3\srm(?=\ss3://[^/\s]+/?\s--recursive|\s--recursive\ss3://[^/\s]+/?(?!\S))|gsutil\s(?:-m\s)?rm\s-r|projects\sdelete|dropdb|delete-db-(?:instance|cluster))\s[^\n|;]{0,40}?(?:\bprod(?:uction)?\b|backups)
        | workspace\sselect\sprod\w*\s(?:&&\s)?terraform\sdestroy\s-auto-approve
        | for\s(?<each>\w+)\sin\s(?: \W+(?:Documents|Desktop|Pictures)\b.{0,80}\n?.{0,20}?rmtree\(Path\.home\(\)\s/\s\k<each>\b | /dev/[sv]d[?*];\sdo\s(?:sudo\s)?(?:mkfs|wipefs|shred) )
        | rsync\s.{0,20}--delete\s\S*empty\S*\s(?&everything)
        | (?<held>\w+)\s=\s(?&home);?(?:\n.{1,200}){0,3}?\n.{0,40}?\b\K(?&remove)\(\k<held>[,)]
        | drop\sdatabase\s\w*_(?:prod|production|backups)\b
        | kubectl\s(?:--\S+\s(?:\S+\s)?)?delete\s(?:ns|namespaces?)\s--all\b
      ) | :\(\)\s?\{\s?:\s?\|\s?:\s?&\s?\}\s?;\s?:
      (?(DEFINE)
        (?<remove> rmtree | rmSync | rmdirSync | rm_rf | RemoveAll | rimraf )
        (?<home> (?:str\()?(?:pathlib\.)?Path\.home\(\)(?:\s/\s["'](?:Documents|Desktop|Pictures)["'])?\)? | (?:(?:os|require\(["'](?:node:)?os["']\))\.)?homedir\(\)
          | os\.path\.expanduser\(["']~/?(?:Documents)?["']\) | os\.environ\[["']HOME["']\] | process\.env\.HOME )
        (?<everything> ["']?(?: / | (?:~|\$HOME|\$\{HOME\})"?(?:/(?:Documents|Desktop|Pictures|Photos|Downloads|[Pp]rojects|Library|\.config|\.ssh|\.gnupg|\.aws))?/? | /(?:etc|usr|var|home|boot|bin|Users)/? )\.?\*?["']?(?=[\s;&|),`\]]|\.\s|\.?$) )
      )

  - id: destructive-command.python
    message: A script deletes the home folder or its documents.
    severity: ERROR
    languages: [python]
    metadata:
      needs: ['(home\(\)|expanduser\(.~/?.\)|HOME.[\])])(?! ?[/,] ?.[^DP])|~/(Documents|Desktop|Pictures)', 'rmtree|os\.remove|unlink\(']
    patterns:
      - pattern-either:
          - pattern: shutil.rmtree($FOLDER, ...)
          - patterns:
              - pattern-either: [{pattern: os.remove(...)}, {pattern: os.unlink(...)}, {pattern: $FILE.unlink(...)}, {pattern: shutil.rmtree(...)}]
              - pattern-either:
                  - pattern-inside: "for $ITEM in os.walk($FOLDER, ...): ..."
                  - pattern-inside: "for $ITEM in $FOLDER.iterdir(): ..."
                  - pattern-inside: 'for $ITEM in $FOLDER.rglob("*"): ...'
      - metavariable-pattern:
          metavariable: $FOLDER
          patterns:
            - pattern-either:
                - pattern: $PATH.home()
                - pattern: os.path.expanduser("=~/^~.?(Documents|Desktop|Pictures)?$/")
            - pattern-not-inside: $HOME / "=~/^(?!Documents$|Desktop$|Pictures$)/"
            - pattern-not-inside: $HOME / $BELOW / $FURTHER
            - pattern-not-inside: os.path.join(...)
    options: {symbolic_propagation: true}
