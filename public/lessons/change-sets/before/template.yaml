Resources:
  Jobs:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: jobs
      VisibilityTimeout: 30

  JobsUrl:
    Type: AWS::SSM::Parameter
    Properties:
      Type: String
      Value: !Ref Jobs

  Alerts:
    Type: AWS::SNS::Topic
    DependsOn: Jobs
