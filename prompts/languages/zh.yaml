name: Chinese
# Japanese shares these characters, but mixes them with kana.
markers: '(?<![\u3040-\u30ff])[\u4e00-\u9fff](?![^\u3040-\u30ff]{0,40}[\u3040-\u30ff])'
closed_question:
  pattern: '(?!.*还是).*吗[？?]?'
  answers: [是, 否]

labels:
  POSITION: [立场, 观点, 立場]
  ARGUMENTS: [论据, 论点, 理由]
  PROPOSAL: [提议, 方案]
  CONCERNS: [顾虑, 担忧]
  OPTION: [选项, 选择, 選項]
  CONFIDENCE: [置信度, 信心, 信心度]
  AGREEMENTS: [同意, 赞同, 认同]
  DISAGREEMENTS: [分歧, 异议]
  REFINED PROPOSAL: [改进方案, 修订方案, 方案]
  PERSUADED BY: [被谁说服, 说服我的是]
  WOULD CHANGE MY MIND: [改变想法的条件, 什么会改变我的想法]
  BRIDGES: [桥梁]
  BELIEFS: [信念]
  WEAKEST POINT: [最弱论点]
  STRONGEST POINT: [最强论点]
  EVIDENCE GAPS: [证据缺口]
  MIDDLE GROUND: [折中方案]
  CONCESSION: [让步]
  QUESTIONS: [问题]
  ANSWERS: [回答]
  ANSWER: [回答]
  AMENDMENT: [修正]
  OPTIONS: [选项]
  DOMAIN: [领域]
  LANGUAGE: [语言]
  ASSUMPTION: [假设]
  SUMMARY: [摘要, 总结]
  CONSENSUS: [共识]
  RECOMMENDATION: [建议]
  RISKS: [风险]
  HIGHLIGHTS: [亮点, 要点]
  CRUX: [关键, 关键点]
  OFF TOPIC: [离题]
  OPEN QUESTIONS: [未决问题]
  CONCLUSION: [结论]

patterns:
  out_of: '分?\(?满分'
  from: '从'
  negation: '[不未没无]'
  because: '因为|由于'
  about: '大?约|仍为'
  choose: '我?(?:选择|支持)'
  with: '但'
  after_score: '左右'
  now: '现在|改为'
  new: '新(?:选项|方案|(?!\w))'
  option: '选项|方案'
  or: '或者?|和|、'
  none: '无|没有|暂无'
  off_topic: '离题'
  say_yes: '是|有'
  say_no: '否|没有|无'
  unanimity: '一致通过|全票|达成了?共识'
  everyone: '(?:所有(?:智能体|参与者|人)|全体|双方|各方|大家)(?:都|均)?(?:一致)?(?:同意|支持|选择|赞成|认为)了?'
  majority: '多数(?:智能体|参与者|人)?(?:都)?(?:选择|支持|赞成)了?'
  at_first: '起初|在?第一轮'
  chose: '(?:选择|改选|转向)了?'
  vote: '投票(?:结果)?(?:为|是) ?'
  towards: '使用|采用'
  endorsed: '是?(?:最佳|更好)'
  quoted: '引用'
  inferred: '推断'
  not_covered: '未涵盖|未涉及'

words:
  recommended: 建议行动
  participants: 参与者
  consensus_title: 共识
  disagreements_title: 主要分歧
  changed: 辩论带来的变化
  risks: 未解决的风险
  highlights_title: 辩论亮点
  argue_consensus_title: 一致之处
  argue_disagreements_title: 真正的分歧
  argue_highlights_title: 最有力的论点
  concessions: 让步记录
  open_questions: 未决问题
  conclusion: 综合结论
  gaps: 缺口
  covered: 已得到回答的问题
  sources: 来源
  notes: 说明
  transcript: 完整记录
  synthesis_raw: 未经核对的原始总结
  chart: 各轮投票
  chart_key: 字母是选项，色条是置信度（满分 10）。虚线格由主持人归类。
  crux: 什么会改变结论
  sharpest: 最大分歧
  agent: 智能体
  role: 角色
  option: 选项
  final_option: 最终选项
  final_confidence: 最终置信度
  confidence: 置信度
  weight: 主要权重
  lens: 视角
  who: 谁
  what: 内容
  why: 原因
  round: 第 {number} 轮
  round_column: 轮次
  consensus: "达成共识：{seats} 个智能体全部选择 {option}，置信度均不低于 8。"
  agreement: "意见一致但未达共识：{seats} 个智能体都倾向 {option}，但并非都以不低于 8 的置信度投票。"
  majority: "多数意见：{seats} 个智能体中有 {votes} 个选择 {option}。"
  deadlock: "僵局：没有选项获得 {seats} 个智能体中的过半支持。这确实需要您自行判断。"
  examined: "质询完毕：{questions} 个问题中有 {gaps} 个留下缺口。"
  stable_split: "稳定的分歧：各方听取了彼此的意见，但都没有改变。"
  effective: "{seats} 个智能体中只有 {usable} 个在最后一轮给出了可用的发言。"
  stands: 先前的决定维持不变。
  amended: 先前的决定需要修正。
  reversed: 先前的决定被推翻。
  undecided: 先前的决定不再确定，因为现在没有选项获得多数。
  new_fact: "{parent} 之后的新情况：{fact}"
  facts: "智能体：{seats} · 轮数：{rounds}（{reason}） · {date} · 模型：{models} · 费用：{cost}"
  unknown: 未知
  converged: 已收敛
  stable: 稳定：连续两轮无人改变
  nothing_new: 不再有新内容
  synthesis_ready: 所有异议都已得到回应
  max_rounds: 达到轮数上限
  budget: 因预算停止
  stopped: 被用户停止
  unfinished: 未完成
  weak: 本次辩论使用小型内置模型（{model}），其建议并不可靠，请勿据此做真正的决定。
  incomplete: "报告不完整：尚无总结，只有投票和发言。运行 `synthesize {id}` 即可生成。"
  no_recommendation: 尚无通过核对的建议。
  nothing: 无记录。
  no_dissent: 没有智能体最终选择其他选项。
  minority: 少数意见
  mind: "改变想法的条件：{text}"
  assigned: 为指定立场辩护；投票是其真实看法
  unlisted: 未列出的选项
  filed: 由主持人归类
  excluded: "已排除：{reason}"
  unverified: 未经证实
  blind: 各方在互不知情的第一轮就已一致。
  later: 各方在互不知情的第一轮并不一致，后来才趋同，证据力较弱。
  switch: "{agent} 在 {turn} 从 {before} 改为 {after}"
  persuaded: 被 {turn} 说服
  unexplained: 未作解释：没有引用其他智能体先前的发言
  refiled: 先前的投票只是主持人的解读
  no_switch: 没有人改变选项。
  same_model: 所有智能体使用同一模型，因此它们的一致不是独立的证据。
  assumed: "问题不够明确，主持人假设：{text}"
  dropped: "因记录不支持而从总结中删去的陈述：{count} 条。"
  left_out: 总结以离题为由略去了 {turns}。
  not_found: 未经证实，已存材料中找不到
  last_usable: 最后一次可用的发言
  amendment: "{agent} 建议修正方案：{text}"
  opinion: 是意见，不是证据
  uncited: "已检索但未引用的结果：{count} 条。"
  lookup_failed: "{agent} 的 {source} 查询失败：{error}"
  quoted: 引自上下文
  inferred: 推断
  not_covered: 未涵盖
  unanswered: 未回答
