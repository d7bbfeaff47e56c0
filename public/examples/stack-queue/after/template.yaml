# The queue becomes FIFO. That replaces it, and
# the change spreads to all that refers to it.
Resources:
  Orders:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: orders.fifo
      FifoQueue: true
      VisibilityTimeout: 60

  Worker:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: worker.handle
      Role: !ImportValue shop-worker-role
      Code: { S3Bucket: shop-builds, S3Key: v7.zip }
      Environment:
        Variables:
          QUEUE_URL: !Ref Orders

  Trigger:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt Orders.Arn
      FunctionName: !Ref Worker

  Alerts:
    Type: AWS::SNS::Topic

Outputs:
  QueueUrl:
    Value: !Ref Orders
